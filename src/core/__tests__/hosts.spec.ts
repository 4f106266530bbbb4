import { isSparkVersion, readHost } from '../workspace/hosts';

const DATABRICKS = 'application/vnd.databricks.v1+notebook';

function createMetadata(name: string, language?: string, reported?: string) {
  return { kernelspec: { name, language }, language_info: reported && { name: reported } };
}

describe('readHost', () => {
  test.each([
    ['ipykernel', createMetadata('python3', 'python', 'python'), 'ipython'],
    ['a named environment', createMetadata('sparkenv'), 'ipython'],
    ['sparkmagic', createMetadata('pysparkkernel', '', 'pyspark'), 'ipython'],
    ['Synapse', createMetadata('synapse_pyspark', undefined, 'python'), 'synapse'],
    ['Databricks', { [DATABRICKS]: { language: 'python' } }, 'databricks'],
    ['Databricks with no language', { [DATABRICKS]: {} }, 'databricks'],
    ['empty metadata', {}, 'ipython'],
    ['missing metadata', undefined, 'ipython'],
    ['malformed metadata', { kernelspec: null, language_info: { name: 3 } }, 'ipython']
  ])('reads %s', (name, metadata, dialect) => {
    const { isRemote = false, ...host } = readHost(metadata);
    expect(host).toEqual({ dialect });
    expect(isRemote).toBe(/sparkmagic|Synapse/.test(name));
  });

  test.each([
    ['sparkmagic Scala', createMetadata('sparkkernel', '', 'scala')],
    ['Glue Scala that never ran', createMetadata('glue_spark')],
    ['R', createMetadata('ir', 'R')],
    ['Synapse Scala', createMetadata('synapse_pyspark', undefined, 'scala')],
    [
      'Databricks SQL',
      { [DATABRICKS]: { language: 'sql' }, ...createMetadata('python3', 'python') }
    ]
  ])('reads %s as another default language', (_, metadata) => {
    expect(readHost(metadata).defaultLanguage).toBe('other');
  });

  test("takes a Synapse pool's Spark version only when it is one", () => {
    const readPoolHost = (sparkVersion: string) =>
      readHost({ a365ComputeOptions: { sparkVersion } });
    expect(readPoolHost('3.2').hostSparkVersion?.version).toBe('3.2');
    expect(readPoolHost('latest')).toEqual({ dialect: 'synapse' });
  });
});

describe('isSparkVersion', () => {
  test.each(['2.4', '3.5.5', '3.5.1-amzn-0', '4.0.0.dev2'])('accepts %s', text => {
    expect(isSparkVersion(text)).toBe(true);
  });

  // 14.3 is a Databricks runtime, whose Spark is 3.5.
  test.each(['', '3', 'v3.5', '3,5', '3.x', '3.5 ', '14.3'])('rejects "%s"', text => {
    expect(isSparkVersion(text)).toBe(false);
  });
});

import { readCases } from '../../spark-tests/cases';

console.log(JSON.stringify(readCases()));

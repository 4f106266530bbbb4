const unit = require('../jest.config');

const python = environment => `${__dirname}/../${environment}/bin/python`;

const ENGINES = {
  classic: { python: python('.venv'), flags: [], major: 4, firstSeed: 1 },
  connect: { python: python('.venv'), flags: ['--connect'], major: 4, firstSeed: 100_001 },
  spark35: { python: python('.venv-spark35'), flags: [], major: 3, firstSeed: 200_001 }
};

module.exports = {
  maxWorkers: 3,
  testTimeout: 300_000,
  projects: Object.entries(ENGINES).map(([displayName, ENGINE]) => ({
    ...unit,
    displayName,
    rootDir: `${__dirname}/..`,
    roots: [__dirname],
    testMatch: ['**/*.spec.ts'],
    globals: { ENGINE }
  }))
};

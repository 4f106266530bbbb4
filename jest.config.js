module.exports = {
  roots: ['<rootDir>/src'],
  // A busy machine must not fail a test.
  testTimeout: 120_000,
  testMatch: ['**/__tests__/**/*.spec.ts'],
  transform: {
    '\\.py$': '<rootDir>/scripts/jest-text-transform.js',
    '^.+\\.[jt]s$': [
      'ts-jest',
      {
        diagnostics: false,
        tsconfig: {
          allowJs: true,
          isolatedModules: true,
          module: 'commonjs',
          target: 'ES2025',
          esModuleInterop: true
        }
      }
    ]
  },
  // These ship as ES modules only.
  transformIgnorePatterns: [
    'node_modules/(?!(@noble/hashes|commander|fast-check|@renovatebot/pep440|csv-stringify|pretty-ms|parse-ms|get-east-asian-width)/)'
  ]
};

// The constants that the host needs. The build writes their values to src/runtime/patterns/interface.generated.ts.
export * from './format';
export * from './records';

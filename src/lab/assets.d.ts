/** Types of the asset modules that rspack.config.js defines. */

declare module '*.wasm' {
  const url: string;
  export default url;
}

declare module '*.py' {
  const text: string;
  export default text;
}

declare module '*.svg' {
  const text: string;
  export default text;
}

declare module '*.css';

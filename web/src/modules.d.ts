// Built by Emscripten, and loaded from beside the bundle.
declare module "*/core.js" {
  export default function load(options?: object): Promise<import("./types.ts").Core>;
}
declare module "*/ort-wasm-simd-threaded.js" {
  export default function load(options: object): Promise<import("./onnx.ts").Runtime>;
}

// Set by build.ts.
declare const FILES: string[];
declare const MODELS: string[];
declare const RELEASE: string;

// The core calls its networks in the middle of a page, and cannot wait for a promise. So this uses the synchronous
// WebAssembly module of onnxruntime-web, and not the package's asynchronous wrapper. The calls are those of its
// lib/wasm/wasm-types.ts; check them when its version changes.
import load from "./ort-wasm-simd-threaded.js";

type Call = (...values: number[]) => number;
export type Runtime = Record<
  | "_malloc"
  | "_free"
  | "_OrtInit"
  | "_OrtFree"
  | "_OrtCreateSessionOptions"
  | "_OrtReleaseSessionOptions"
  | "_OrtCreateSession"
  | "_OrtCreateTensor"
  | "_OrtGetTensorData"
  | "_OrtReleaseTensor"
  | "_OrtRun",
  Call
> & { HEAPU8: Uint8Array };

interface Input {
  name: string;
  shape: number[];
  values: Uint8Array | Float32Array;
}
type Graph = (inputs: Input[], outputs: string[]) => Float32Array[];

const FLOAT = 1;
const BYTE = 2;
const ON_CPU = 1;
const LOG_FATAL = 4;
const OPTIMIZE_ALL = 99;

export async function graphOpener(): Promise<(onnx: Uint8Array) => Graph | null> {
  const ort = await load({ numThreads: 1 });
  ort._OrtInit(1, LOG_FATAL);

  const held: number[] = [];
  function place(values: ArrayBufferView): number {
    const address = ort._malloc(values.byteLength) >>> 0;
    if (!address) throw new Error("This device has too little memory for that.");
    ort.HEAPU8.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), address);
    held.push(address);
    return address;
  }
  const placeWords = (words: number[]): number => place(Uint32Array.from(words));
  const placeNames = (names: string[]): number =>
    placeWords(names.map((name) => place(new TextEncoder().encode(name + "\0"))));
  const wordsAt = (address: number, count: number): number[] => [...new Uint32Array(ort.HEAPU8.buffer, address, count)];
  const release = (): void => held.splice(0).forEach((address) => ort._free(address));

  function take(tensor: number): Float32Array {
    const out = placeWords([0, 0, 0, 0]);
    ort._OrtGetTensorData(tensor, out, out + 4, out + 8, out + 12);
    const [, data, shape, rank] = wordsAt(out, 4);
    const count = wordsAt(shape, rank).reduce((product, size) => product * size, 1);
    const values = new Float32Array(ort.HEAPU8.buffer, data, count).slice();
    ort._OrtFree(shape);
    ort._OrtReleaseTensor(tensor);
    return values;
  }

  return (onnx) => {
    const options = ort._OrtCreateSessionOptions(OPTIMIZE_ALL, 0, 0, 0, 0, 0, 0, LOG_FATAL, 0, 0);
    const session = ort._OrtCreateSession(place(onnx), onnx.length, options);
    ort._OrtReleaseSessionOptions(options);
    release();
    if (!session) return null;
    return (inputs, outputs) => {
      const tensors = inputs.map(({ values, shape }) => {
        const type = values instanceof Float32Array ? FLOAT : BYTE;
        return ort._OrtCreateTensor(type, place(values), values.byteLength, placeWords(shape), shape.length, ON_CPU);
      });
      try {
        const names = placeNames(inputs.map((input) => input.name));
        const results = placeWords(outputs.map(() => 0));
        if (
          ort._OrtRun(
            session,
            names,
            placeWords(tensors),
            tensors.length,
            placeNames(outputs),
            outputs.length,
            results,
            0,
          )
        )
          throw new Error("The model could not run. This device may have too little memory.");
        return wordsAt(results, outputs.length).map(take);
      } finally {
        tensors.forEach((tensor) => ort._OrtReleaseTensor(tensor));
        release();
      }
    };
  };
}

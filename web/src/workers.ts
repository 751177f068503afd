import { type Remote, wrap } from "comlink";

/** A worker whose calls fail, and do not hang, once it has been ended or could not be loaded. */
export class Helper<Api> {
  readonly worker: Worker;
  private readonly remote: Remote<Api>;
  private readonly life = new AbortController();

  constructor(script: string) {
    this.worker = new Worker(script, { type: "module" });
    this.remote = wrap<Api>(this.worker);
    this.worker.onerror = () => this.end(new Error("Part of the app could not be loaded. Go online and reload."));
  }

  call<Result>(action: (remote: Remote<Api>) => Promise<Result>): Promise<Result> {
    const { signal } = this.life;
    return new Promise((resolve, reject) => {
      const fail = (): void => reject(signal.reason as Error);
      if (signal.aborted) return fail();
      signal.addEventListener("abort", fail);
      void action(this.remote)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener("abort", fail));
    });
  }

  /** With no reason, calls fail with an AbortError. */
  end(reason?: Error): void {
    this.worker.terminate();
    this.life.abort(reason);
  }
}

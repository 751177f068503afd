// Keeps one release whole, for use offline. A newer one takes over once every tab of this one has closed.
declare const self: ServiceWorkerGlobalScope;

const prefix = `primavista ${self.registration.scope} `;

async function keepFiles(): Promise<void> {
  const cache = await caches.open(prefix + RELEASE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
}

async function takeOver(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== prefix + RELEASE);
  await Promise.all([...old.map((name) => caches.delete(name)), self.clients.claim()]);
}

async function answer(request: Request): Promise<Response> {
  return (await caches.match(request, { cacheName: prefix + RELEASE, ignoreSearch: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keepFiles()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));

export {};

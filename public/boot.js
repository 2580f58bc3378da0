// Runs before the first paint, so that a chosen theme never flashes. `app/src/storage.rs` owns the key.
try {
  const theme = localStorage.getItem("capo.theme.v1");
  if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
} catch {
  // Without storage, the system's theme applies.
}

// A token's page will need the simulator, so it starts beside the app and not after it. `app/src/simulator.rs`
// takes it; if it has failed by then, the app starts another and reports that one's failure.
if (location.pathname.startsWith("/token/")) {
  globalThis.earlySimulator = new Worker("/simulator.js", { type: "module" });
  globalThis.earlySimulator.onerror = () => delete globalThis.earlySimulator;
}

// So does the code of a page that loads on demand. The build puts a link to each chunk in the template.
for (const link of document.getElementById("on-demand").content.querySelectorAll("link")) {
  if (link.dataset.part === location.pathname.split("/")[1]) document.head.append(link);
}

document.addEventListener("DOMContentLoaded", async () => {
  const status = document.getElementById("boot-status");
  try {
    const app = await import("/pkg/capo-app.js");
    await app.default();
  } catch (error) {
    status.textContent = "Capo could not start. Reload the page, in a browser that allows WebAssembly.";
    throw error;
  }
});

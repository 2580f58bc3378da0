// Runs before the first paint, so that a chosen theme never flashes. `app/src/storage.rs` owns the key.
try {
  const theme = localStorage.getItem("capo.theme.v1");
  if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
} catch {
  // Without storage, the system's theme applies.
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

// Appended to the script that loads the chunks. It serves one of those that `pack.rs` put together.
let pack;

async function download() {
  const response = await fetch(new URL("./PACK", import.meta.url));
  if (!response.ok) throw new Error(`Failed to load ${response.url}`);
  return response.arrayBuffer();
}

async function fromPack(start, end) {
  try {
    const bytes = await (pack ??= download());
    return new Response(bytes.slice(start, end), { headers: { "content-type": "application/wasm" } });
  } catch (error) {
    pack = undefined;
    throw error;
  }
}

/**
 * Fetches a file of the data folder. It throws what the server says of one that it cannot make.
 * @param {string} name
 */
export async function download(name) {
  const response = await fetch(new URL(`../data/${name}`, import.meta.url), { cache: "no-cache" });
  if (response.ok) return response;
  throw new Error(response.status === 404 ? `${name} is no longer in the gallery` : await response.text());
}

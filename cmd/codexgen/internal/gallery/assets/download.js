/** Why nothing can be fetched. */
export const noServer = "The server does not answer. If it has stopped, start it again.";

/** @param {string} name of a file in the data folder */
export function locate(name) {
  return new URL(`../data/${name}`, import.meta.url).href;
}

/**
 * Fetches a file of the data folder. It throws what the server says of one that it cannot make.
 * @param {string} name
 */
export async function download(name) {
  const response = await fetch(locate(name), { cache: "no-cache" }).catch((cause) => {
    throw new Error(noServer, { cause });
  });
  if (response.ok) return response;
  throw new Error(response.status === 404 ? `${name} is no longer in the gallery.` : (await response.text()).trim());
}

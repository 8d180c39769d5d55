// Times, counts and messages as the page writes them.

export function clock(seconds, decimals = 2) {
  const scale = 10 ** decimals;
  const rounded = Math.round(seconds * scale) / scale;
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

/** Read seconds, m:ss or h:mm:ss. Anything else is NaN. */
export const seconds = (text) =>
  text.replace(",", ".").split(":").reduce((sum, part) => 60 * sum + Number(part || NaN), 0);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const share = (fraction) => `${Math.round(100 * fraction)}%`;

/** The server's messages are written to follow "error: ". */
export const sentence = (text) =>
  text.replace(/^[a-z]+[ ,]/, (word) => word[0].toUpperCase() + word.slice(1));

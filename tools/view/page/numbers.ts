/** As far as the server goes, less the horizon. */
export const FARTHEST = 1_999_000_000;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export function floorTo(value: number, unit: number): number {
  return Math.floor(value / unit) * unit;
}

export function powerOfTwoFrom(value: number): number {
  return 2 ** Math.ceil(Math.log2(value));
}

/** With no more digits than a person would read. */
export function brief(value: number): string {
  return String(Number(value.toPrecision(5)));
}

/** The numbers in a text such as `1, -2.5`, or nothing if it holds anything else. */
export function numbersIn(text: string): number[] {
  const numbers = (text.match(/[^\s,]+/g) ?? []).map(Number);
  return numbers.every(Number.isFinite) ? numbers : [];
}

import type { AgentRef, Contents, Float, Moment, Place, Value } from "./protocol";

const grouped = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const formatCount = (count: number) => grouped.format(count);

/** At most five characters. */
export const formatShort = (count: number) => (count < 10_000 ? formatCount(count) : short.format(count));

export const formatRate = (rate: number) => `${rate < 9.95 ? rate.toFixed(1) : formatShort(Math.round(rate))}/s`;

export const plural = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export function formatFloat(value: Float, digits = 4): string {
  if (typeof value === "string" || Number.isInteger(value)) return String(value);
  const size = Math.abs(value);
  if (size < 1e-4) return value.toExponential(1);
  return String(Number(size >= 10 ** (digits - 1) ? value.toFixed(1) : value.toPrecision(digits)));
}

const hasField = (value: Value, field: string) => typeof value === "object" && value !== null && field in value;

export const isAgent = (value: Value): value is AgentRef => hasField(value, "id");
export const isContents = (value: Value): value is Contents => hasField(value, "capacity");
const isMoment = (value: Value): value is Moment => hasField(value, "ago");

function formatMoment({ time, ago }: Moment): string {
  if (time === null) return "never";
  if (ago === 0) return `${formatTime(time)} (now)`;
  return `${formatTime(time)} (${ago > 0 ? `${formatTime(ago)} ago` : `in ${formatTime(-ago)}`})`;
}

function formatContents({ size, keys, items }: Contents, digits?: number): string {
  const parts = items.map((value, index) => {
    const text = formatValue(value, digits);
    return keys ? `${formatValue(keys[index] ?? null)}: ${text}` : text;
  });
  if (size > items.length) parts.push(`${formatCount(size - items.length)} more`);
  return keys ? `{${parts.join(", ")}}` : `[${parts.join(", ")}]`;
}

/** All the digits of a 32-bit float that mean something. */
export const EXACT = 7;

export function formatValue(value: Value, digits?: number): string {
  if (value === null) return "none";
  if (isAgent(value)) return value.name;
  if (isMoment(value)) return formatMoment(value);
  if (isContents(value)) return formatContents(value, digits);
  if (Array.isArray(value)) return `[${value.map((part) => formatFloat(part, digits)).join(", ")}]`;
  return typeof value === "boolean" ? String(value) : formatFloat(value, digits);
}

export function formatTime(seconds: number): string {
  const hundredths = Math.round(seconds * 100);
  if (hundredths < 6000) return `${(hundredths / 100).toFixed(2)} s`;
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

export const fileName = (path: string) => path.split(/[\\/]/).at(-1) ?? path;

export const formatPlace = (place: Place) => `${fileName(place.file)}:${place.line}`;

export const oneLine = (text: string) => text.trim().replace(/\s*\n\s*/g, "; ");

export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

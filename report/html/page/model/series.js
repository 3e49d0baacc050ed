// Unpacks the runs of numbers that series.h describes.
import { data } from "./data.js";

const ZERO_CODE = 2;
const FIRST_NUMBER_CODE = 3;
const LOWEST_EXPONENT = -300;

const digitOfCharacter = new Uint8Array(128);
[...data.alphabet].forEach((character, digit) => {
  digitOfCharacter[character.charCodeAt(0)] = digit;
});

/**
 * NaN if the value is absent, counted elsewhere or left out of the page.
 * @param {SeriesNumber} series
 * @param {number} index
 */
export function seriesValue(series, index) {
  if (series < 0) return NaN;
  const [digits, base, width, codes] = data.series[series];
  const start = codes.length > width ? index * width : 0;
  let code = 0;
  for (let i = start; i < start + width; i++)
    code = code * data.alphabet.length + digitOfCharacter[codes.charCodeAt(i)];
  if (code < FIRST_NUMBER_CODE) return code === ZERO_CODE ? 0 : NaN;

  const ordinal = code - FIRST_NUMBER_CODE + base;
  if (!digits) return ordinal;
  const firstMantissa = 10 ** (digits - 1);
  const perDecade = 9 * firstMantissa;
  const exponent = Math.floor(Math.abs(ordinal) / perDecade) + LOWEST_EXPONENT - (digits - 1);
  const mantissa = Math.sign(ordinal) * ((Math.abs(ordinal) % perDecade) + firstMantissa);
  return exponent < 0 ? mantissa / 10 ** -exponent : mantissa * 10 ** exponent;
}

/**
 * The value of one place, or undefined if it is not among the `listed` ascending `places`.
 * @param {{places: SeriesNumber, listed: number}} owner
 * @param {SeriesNumber} values
 * @param {number} place
 */
export function valueAtPlace({ places, listed }, values, place) {
  if (places < 0) return NaN;
  for (let low = 0, high = listed; low < high;) {
    const middle = (low + high) >> 1;
    const found = seriesValue(places, middle);
    if (found === place) return seriesValue(values, middle);
    if (found < place) low = middle + 1;
    else high = middle;
  }
  return undefined;
}

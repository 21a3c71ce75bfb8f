import { U8s } from './shared/arrays';
import { LINE_FEED } from './shared/ascii';
import { held } from './shared/held';

/** The number of line feeds, negated and less one if any byte is not ASCII. The 16 bytes after the text are spoilt. */
export function countLines(bytes: U8s, length: i32): i32 {
  const end = bytes + length;
  const feeds = held(i8x16.splat(LINE_FEED as i8), end);
  v128.store(end, i8x16.splat(0));
  let count = 0;
  let all = i8x16.splat(0);
  for (let at = bytes; at < end; at += 16) {
    count += popcnt(i8x16.bitmask(i8x16.eq(v128.load(at), feeds)));
    all = v128.or(all, v128.load(at));
  }
  return i8x16.bitmask(all) ? ~count : count;
}

/** Whether bytes are well-formed UTF-8, by table 3-7 of the Unicode Standard. The 32 bytes after them are spoilt. */
export function isUtf8(bytes: U8s, length: i32): i32 {
  const end = bytes + length;
  // Each has its top bit set when it is taken, with saturation, from a lead of at least two, three or four bytes.
  const two = held(i8x16.splat(0x40), end);
  const three = held(i8x16.splat(0x60), end);
  const four = held(i8x16.splat(0x70), end);
  const leads = held(i8x16.splat(0xc0 as i8), end);
  const leastLead = held(i8x16.splat(0xc2 as i8), end);
  v128.store(end, i8x16.splat(0));
  v128.store(end, i8x16.splat(0), 16);
  let before = i8x16.splat(0);
  let faults = before;
  for (let at = bytes; at <= end; at += 16) {
    const block = v128.load(at);
    const first = i8x16.shuffle(
      before,
      block,
      15,
      16,
      17,
      18,
      19,
      20,
      21,
      22,
      23,
      24,
      25,
      26,
      27,
      28,
      29,
      30,
    );
    const second = i8x16.shuffle(
      before,
      block,
      14,
      15,
      16,
      17,
      18,
      19,
      20,
      21,
      22,
      23,
      24,
      25,
      26,
      27,
      28,
      29,
    );
    const third = i8x16.shuffle(
      before,
      block,
      13,
      14,
      15,
      16,
      17,
      18,
      19,
      20,
      21,
      22,
      23,
      24,
      25,
      26,
      27,
      28,
    );
    const long = i8x16.sub_sat_u(first, three);
    const owed = v128.or(
      i8x16.sub_sat_u(first, two),
      v128.or(i8x16.sub_sat_u(second, three), i8x16.sub_sat_u(third, four)),
    );
    // A byte continues a character just where a lead before it asks for one, and C0 and C1 lead none.
    faults = v128.or(
      faults,
      v128.or(v128.xor(owed, i8x16.gt_s(leads, block)), v128.xor(owed, i8x16.gt_s(leastLead, block))),
    );
    if (i8x16.bitmask(long)) faults = v128.or(faults, outOfRange(first, block));
    before = block;
  }
  return i32(i8x16.bitmask(faults) === 0);
}

/** The second bytes that make an overlong form, a surrogate, or a number past U+10FFFF. */
function outOfRange(lead: v128, next: v128): v128 {
  const belowA0 = i8x16.lt_s(next, i8x16.splat(0xa0 as i8));
  const below90 = i8x16.lt_s(next, i8x16.splat(0x90 as i8));
  const ofThree = v128.bitselect(i8x16.splat(0xe0 as i8), i8x16.splat(0xed as i8), belowA0);
  const ofFour = v128.bitselect(i8x16.splat(0xf0 as i8), i8x16.splat(0xf4 as i8), below90);
  return v128.or(
    v128.or(i8x16.eq(lead, ofThree), i8x16.eq(lead, ofFour)),
    i8x16.gt_u(lead, i8x16.splat(0xf4 as i8)),
  );
}

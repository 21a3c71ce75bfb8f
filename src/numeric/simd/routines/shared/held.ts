/** A constant that stays in a register, by way of 16 bytes of memory. V8 would otherwise build it anew at each use. */
export function held(constant: v128, scratch: usize): v128 {
  v128.store(scratch, constant);
  return v128.load(scratch);
}

# Promotion.
$ tensq '[(a + b).dtype for a, b in [[u8(1), i8(1)], [u64(1), i64(1)], [i32(1), f32(1)], [f64(1), c64(1)]]]'
["int16","float64","float64","complex128"]

$ tensq '[(bf16(1) + b).dtype for b in [bool(1), i8(1), i16(1), f16(1), c64(1)]]'
["bfloat16","bfloat16","float32","float32","complex64"]

$ tensq '[sqrt(u8([4])).dtype, exp([true]).dtype, (i8([1]) / i8([1])).dtype, sum(u8([1])).dtype]'
["float64","float64","float64","uint64"]

$ tensq 'clip(i8([1]), u8([0]), f16([2])).dtype'
"float16"

# Weak numbers.
$ tensq 'a = f32([1]); [(a * k).dtype for k in [2.5, pi, len(a), a.size, a.shape[0], 1 / sqrt(2), 1j, f64(2)]]'
["float32","float32","float32","float32","float32","float32","complex64","float64"]

$ tensq '[(u8([1]) + 1).dtype, (u8([1]) * 0.5).dtype, ([true] + 1).dtype]'
["uint8","float64","int64"]

$ tensq '[dtype(k) for k in [1, 2**63, 1.0, 1j, true]]'
["int64","uint64","float64","complex128","bool"]

$ tensq '[2 ** -1, 2**63 - 1 + 2**63, -2**63, (2**53 + 1) % 2]'
[0.5,18446744073709551615,-9223372036854775808,1]

$ tensq '2 ** 64'
? 2 overflow '64 bits'

$ tensq '-2**63 - 1'
? 2 overflow

$ tensq 'u8([1]) + 256'
? 2 256 uint8

$ tensq 'u8([1]) * -1'
? 2 -1 uint8

$ tensq '[u8([1]) < 256, u8([1]) == -1, u8([64]) / 256]'
[[true],[false],[0.25]]

$ tensq '[18446744073709551615, -1]'
? 2 int64 uint64

# Casts.
$ tensq '[astype(1.5, "float32").dtype, astype(1, u16).dtype, u8(i64(44)), i8(-1.9), bool(0.5)]'
["float32","uint16",44,-1,true]

$ tensq 'astype(1, "i8")'
? 2 int64 quotes

$ tensq 'astype(1, "flot32")'
? 2 "did you mean 'float32'"

$ tensq 'f64([1j])'
? 2 real abs

$ tensq '[1j] < [2j]'
? 2 order

$ tensq '[2] ** -1'
? 2 negative

# Each kind of warning is one line, however many elements raise it.
$ tensq 'a = full(100000, 127, dtype=i8); max(a + a + a // 0 + i8(a * nan))' --warnings warn 2>&1
-2
tensq: warning: integer overflow: the result wrapped around
tensq: warning: integer division by zero: the result is 0
tensq: warning: overflow in a cast to int8, which cannot hold the value: integers wrapped around, floats saturated, and NaN gave 0

$ tensq 'i8([-128]) // -1' --warnings warn
[-128]
? 0 'tensq: warning:' overflow

$ tensq '[i8([-128]) % -1, i8([64]) << 1, i8(u8([100])), 1 / 0]'
[[0],[-128],[100],Infinity]

$ tensq '[1] % 0' --warnings ignore
[0]

$ tensq '[1] % 0' --warnings error
? 2 zero

$ tensq 5 -o a.npy; tensq 'u8([255]) + 1' --warnings error -o a.npy || tensq x a.npy
5
? 0 'tensq: error:' overflow

# Reductions at the edges.
$ tensq '[sum([]), mean([]), prod(i8([])), all([]), any([])]'
[0.0,NaN,1,true,false]

$ tensq '[min([0.0, -0.0]), max([-0.0, 0.0]), max([1, nan]), argmax([1, nan, nan]), argmin([2, 1, 1])]'
[-0.0,0.0,NaN,1,1]

$ tensq 'argmax([])'
? 2 nothing

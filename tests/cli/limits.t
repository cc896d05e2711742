# Rank, nesting and size.
$ tensq 'zeros(ones(32, dtype=i64)).ndim'
32

$ tensq 'zeros(ones(33, dtype=i64))'
? 2 rank 32

$ tensq 'zeros(ones(32, dtype=i64))[None]'
? 2 rank 32

$ tensq "$(printf 'abs(%.0s' {1..256})-1$(printf ')%.0s' {1..256})"
1

$ tensq "$(printf '[%.0s' {1..257})1$(printf ']%.0s' {1..257})"
? 2 256

$ tensq "a = 1; $(printf 'a = [a]; %.0s' {1..300})"
? 2 nest 256

$ printf '1%1048575s' '' > p.tq; tensq -f p.tq
1

$ printf '1%1048576s' '' > p.tq; tensq -f p.tq
? 2 '1 MiB'

$ tensq -f /dev/zero
? 2 '1 MiB'

$ tensq x <(printf '{"a":%.0s' {1..65}; echo 1; printf '}%.0s' {1..65})
? 2 64

$ tensq 'zeros([2**32, 2**32])'
? 2 large

$ tensq 'arange(1000000)' > a.json; TENSQ_MEMORY=4M tensq 'sum(x)' a.json
$ TENSQ_MEMORY=4M TMPDIR=absent tensq 'sum(x)' a.json
499999500000
? 2 scratch TMPDIR

# Operations and list items.
$ tensq '[i for i in arange(10**9)]'
? 2 4,000,000

$ tensq 'chunk(arange(10**12), 10**12)'
? 2 4,000,000

$ tensq "a = [1, 1]; $(printf 'a = [a, a]; %.0s' {1..30}) a + 1"
? 2 4,000,000

$ tensq "a = [1, 1]; $(printf 'a = [a, a]; %.0s' {1..30}) a"
? 2 4,000,000

# Pieces are views, and sizes are 64-bit.
$ tensq 'p = chunk(arange(10**12), 10**12); [len(p), p[-1]]'
[1000000000000,[999999999999]]

$ tensq 'arange(2**40).reshape(2**20, -1).T[-1, -2:]'
[1099510579199,1099511627775]

$ tensq 'chunk(arange(200000), 100000)' --to jsonl | sed -n '$=;$p'
100000
[199998,199999]

$ tensq 'array_equal(concat(chunk(arange(200000), 100000)), arange(200000))'
true

$ tensq 'sum([max(c) for c in chunk(arange(40000), 20000)])'
400000000

# Chains and statements have no depth limit, even on a small stack.
$ ulimit -s 512; echo '[1, 0]' > x.json
$ for step in '-x' '*x' '**1' '//1' '%2' '<<0' '|x' '&x' '^x' '<=x' ' and x' ' or x' .T '.abs()' '[::-1]'; do
$   awk -v step="$step" 'BEGIN { printf "x"; for (i = 0; i < 20000; i++) printf "%s", step }' > p.tq
$   tensq -f p.tq x.json
$ done
[-19999,0]
[1,0]
[1,0]
[1,0]
[1,0]
[1,0]
[1,0]
[1,0]
[1,0]
[true,true]
[true,false]
[true,false]
[1,0]
[1,0]
[1,0]

$ ulimit -s 512; echo '[1, 0]' > x.json
$ for step in - '~' 'not ' 'x = x + 1;' 'x = max(x) - x;' 'x = concat([x[1:], x[:1]]);'; do
$   awk -v step="$step" 'BEGIN { for (i = 0; i < 10001; i++) printf "%s", step; print "x" }' > p.tq
$   tensq -f p.tq x.json
$ done
[-1,0]
[-2,-1]
[false,true]
[10002,10001]
[0,1]
[0,1]

$ ulimit -s 512; tensq -e "a = [1, 7]; a < 5$(printf ' and a > 0%.0s' {1..2000})"
? 1 '7 < 5'

# Pieces cost nothing until they need offsets, of which there is one more than int64 can count.
$ tensq 'cbrt(array_split([1, 2, 3], 2**63 - 1))'
? 2 'too many'

# The last place of this axis rounds up to 2**63 as a float. Only the shape is asked for.
$ tensq 'quantile(ones(2**63 - 2, dtype=i8), 1).shape'
[]

# Lists that are too long together, whether a tensor or a literal passes the limit.
$ tensq 'ragged([ones([1, 2**63 - 2], dtype=i8), ones([1, 2], dtype=i8)])'
? 2 'too large'

$ tensq 'ragged([ones(2**63 - 2, dtype=i8), [1, 2]])'
? 2 'too large'

# An extent that overflows is refused in a dtype of one byte too, and is not cut to the limit.
$ tensq 'pad(ones(2**63 - 2, dtype=i8), 257).shape'
? 2 'too large'

$ tensq 'a = ones(2**62, dtype=bool); concat([a, a, a]).shape'
? 2 'too large'

$ tensq 'tile(zeros([2**40, 0], dtype=i8), (2**40, 1)).shape'
? 2 'too large'

$ tensq 'ones(2**63 + 5, dtype=u8).shape'
? 2 'too large'

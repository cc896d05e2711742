# Without a usable $TMPDIR, only what streams can succeed. The array is too long to be held.
$ tensq 'arange(1000000)' -o a.npy; export TMPDIR=/nonexistent
$ cat a.npy | tensq 'sum(x * 2)'
$ cat a.npy | tensq '{low: min(x), high: max(x)}'
$ cat a.npy | tensq 'x[500000:500002]'
$ cat a.npy | tensq 'x[7, ...] + x.shape[0]'
$ cat a.npy | tensq 'x + 1' --to npy | tensq 'min(x - y)' - <(cat a.npy)
$ cat a.npy | tensq -e 'all(isfinite(x))'
$ cat a.npy | tensq -e 'max(x) < 5' 2>&1 || test $? = 1
999999000000
{"low":0,"high":999999}
[500000,500001]
1000007
1
tensq: false: 999999 < 5

$ tensq 'arange(1000000).reshape(-1, 4)' -o a.npy
$ cat a.npy | TMPDIR=/nonexistent tensq 'chunk(x, 7)' -o 'part{}.npy'
$ tensq 'concat(inputs)' part?.npy --to npy | cmp - a.npy; tensq 'len(inputs)' part?.npy
7

$ tensq 'arange(1000000)' -o a.npy; cat a.npy | TMPDIR=/nonexistent tensq 'max(x - mean(x))'
? 2 /nonexistent TMPDIR

# A pipe that is read twice or out of order is copied, and the copy leaves no trace.
$ tensq 'arange(1000000)' -o a.npy; mkdir scratch; export TMPDIR=scratch
$ cat a.npy | tensq 'max(x - mean(x))'
$ cat a.npy | tensq 'flip(x)' --to npy | tensq 'x[:2]'
$ cat a.npy | tensq 'x[argmax(x)]'
$ cat a.npy | tensq -e 'x != 777777' 2>&1 || test $? = 1
$ ls -A scratch
499999.5
[999999,999998]
999999
tensq: false for 1 of 1000000 elements, first at [777777]: 777777 != 777777

$ tensq 'arange(1000000)' -o a.npy; mkdir scratch; export TMPDIR=scratch
$ tensq --explain 'sum(x)' <(cat a.npy) | grep -o 'the pipe.*' | sort -u
$ tensq --explain 'x - mean(x)' <(cat a.npy) | grep -o 'the pipe.*' | sort -u
the pipe streams
the pipe is first copied to a file in scratch

# Scans, sorts and counts stream too, and a pipe that ends early stops every piece of a scan.
$ tensq 'arange(1000000) % 7' -o a.npy; mkdir scratch
$ for p in 'cumsum(x)' 'sort(reshape(x, [-1, 50]))' 'histogram(x, 3, (0, 6))[0]'; do
$   tensq "$p" a.npy -o want.npy
$   cat a.npy | TMPDIR=missing tensq "$p" --threads 4 -o got.npy; cmp want.npy got.npy
$ done
$ tensq --explain 'cumsum(x)' <(cat a.npy) -o got.npy | grep -o 'the pipe.*'
$ TMPDIR=scratch tensq --explain 'searchsorted(x, 3)' <(cat a.npy) | grep -o 'the pipe.*'
$ head -c 5000000 a.npy | tensq 'cumsum(x)' --threads 4 -o got.npy
the pipe streams
the pipe is first copied to a file in scratch
? 2 truncated

# A scan down columns reads rows that are very long in bands, which a pipe cannot give.
$ tensq 'arange(1000000) % 7' -o a.npy
$ for width in 5 100000; do
$   p="cumsum(reshape(x, [-1, $width]), 0)"; tensq "$p" a.npy -o want.npy
$   cat a.npy | tensq "$p" --threads 4 -o got.npy; cmp want.npy got.npy
$   tensq --device cpu --explain "$p" <(cat a.npy) -o got.npy | grep -oE 'down [0-9]+ rows|the pipe [a-z]+'
$ done
$ head -c 5000000 a.npy | tensq 'cumsum(reshape(x, [-1, 5]), 0)' --threads 4 -o got.npy
down 200000 rows
the pipe streams
down 10 rows
the pipe is
? 2 truncated

# Several long arrays in one pipe are a list.
$ tensq 'arange(1000000)' -o a.npy
$ cat a.npy a.npy | tensq 'len(x)'
$ cat a.npy a.npy | tensq 'concat(x).shape'
$ cat a.npy a.npy | tensq '[max(a) for a in x]'
$ cat a.npy a.npy | tensq 'a, b = x; max(a - b)'
2
[2000000]
[999999,999999]
0

# A short pipe is an error even if the program reads only its start, and no file is written.
$ tensq 'arange(1000000)' -o a.npy
$ head -c 7000000 a.npy | tensq 'x[:2]' -o b.npy || ls
$ head -c 7000000 a.npy | tensq 'chunk(x, 4)' -o 'b{}.npy' || ls
a.npy
a.npy
? 0 'tensq: error:' truncated

$ mkfifo in; tensq 'arange(3)' --to npy -o in & tensq 'x * 2' in; wait $!
[0,2,4]

# Options stand anywhere, and any other word with one dash is a program.
$ echo '[1, 2]' > a.json
$ tensq --to jsonl 'x + 1' a.json
$ tensq 'x + 1' --to=jsonl a.json
$ tensq -x a.json --threads 3
$ tensq '-e + 1 < 0'
$ tensq -f1 f1=a.json
$ tensq -- --5
2
3
2
3
[-1,-2]
true
[-1,-2]
5

$ echo 7 > -o; tensq -- x -o
7

$ tensq
? 2 'no program'

$ tensq 1 -oa.npy
? 2 -oa.npy

$ tensq 1 --thread 2
? 2 "'--thread'" "did you mean '--threads'"

$ tensq 1 -o
? 2 '-o needs a value'

$ tensq 1 -o ''
? 2 empty

$ tensq 1 -o a.npy -o b.npy
? 2 twice

$ tensq 1 --fsync=yes
? 2 'takes no value'

$ tensq 1 --to jsn
? 2 "did you mean 'json'"

$ tensq 1 --from table
? 2 'only written'

$ tensq 1 --threads 0
? 2 threads "'0'"

$ tensq 1 --threads 2x
? 2 threads 2x

$ tensq 1 --warnings loud
? 2 'error, warn or ignore'

$ tensq 1 --device tpu
? 2 tpu 'cpu, gpu'

$ TENSQ_DEVICE=tpu tensq 1
? 2 TENSQ_DEVICE tpu

$ tensq 1 --json
? 2 devices '--to json'

$ tensq devices gpu
? 2 'no argument' gpu

$ tensq 1 -o a.npy; tensq a.npy
? 2 'tensq x a.npy'

# The environment.
$ TENSQ_DEVICE=gpu tensq 1 --device cpu
$ TENSQ_DEVICE=auto TENSQ_THREADS=2 TENSQ_ISA=baseline TENSQ_MEMORY=1.5G tensq 2
$ TENSQ_THREADS=none tensq 3 --threads 1
$ LC_ALL=de_DE.UTF-8 tensq '1234.5 + 1'
1
2
3
1235.5

$ TENSQ_THREADS=none tensq 1
? 2 TENSQ_THREADS none

$ TENSQ_ISA=sse tensq 1
? 2 TENSQ_ISA avx2

$ TENSQ_MEMORY=lots tensq 1
? 2 TENSQ_MEMORY 512M

# Programs in files.
$ printf '#!/usr/bin/env -S tensq -f\nsum(x) * k # scaled\n' > total; chmod +x total
$ echo '[1, 2]' | ./total --arg k=10
$ printf '\xef\xbb\xbfa = 1\r\nb = a + \\\r\n  2\r\nb\r\n' > windows.tq; tensq --file windows.tq
$ echo '6 * 7' | tensq -f -
30
3
42

$ tensq -f nowhere.tq
? 2 nowhere.tq

$ echo '# nothing' > p.tq; tensq -f p.tq
? 2 empty

# --arg.
$ tensq '[(f32([1]) * k).dtype, (u8([1]) + n).dtype]' --arg k=2.5 --arg n=3
$ tensq '(f32([1]) * k).dtype' --arg 'k={"dtype": "float64", "shape": [], "data": [2]}'
$ tensq 'zeros(s, dtype=d)' --arg 's=[1, 2]' --arg 'd="int8"'
$ tensq 'r[key] + sum(eye(2), axis)' --arg 'r={"a b": 5}' --arg 'key="a b"' --arg axis=null
$ tensq '[k, b]' --arg 'k="-Infinity"' --arg b=true
["float32","uint8"]
"float64"
[[0,0]]
7.0
[-Infinity,true]

$ tensq 'u8([1]) + k' --arg k=256
? 2 256 uint8

$ tensq k --arg k=abc
? 2 '--arg k' abc

$ tensq k --arg 2
? 2 NAME=JSON

$ tensq k --arg k=1 --arg k=2
? 2 "'k'" twice

# --explain computes and writes nothing.
$ tensq 'arange(100000)' -o a.npy
$ tensq --explain 'exp(x * 2 + 1)' a.npy -o b.npy > plan
$ grep -c '^stage' plan; grep -c 'load a.npy' plan; grep -c 'to b.npy' plan; ls
1
1
1
a.npy
plan

$ tensq --explain 'sum(sin(arange(10**15)))'
~ reduce sum

$ tensq --explain 'eye(3).shape'
no stages: the result needs no computing

$ tensq --time 'sum(arange(100000))'
4999950000
? 0 'stage 1:' GB/s total:

$ tensq 'arange(3)' -o a.npy --fsync; tensq x a.npy
[0,1,2]

# Help.
$ tensq -h > short; tensq --help | cmp - short; tensq help | cmp - short; cat short
~ Usage:
~ --exit-status
~ softmax

$ for topic in mod % np.remainder; do tensq help "$topic" | sed -n 1p; done
$ tensq help f32 | sed -n 1p
remainder(x, y)
remainder(x, y)
remainder(x, y)
astype(x, dtype)

$ tensq help chunck
? 2 "did you mean 'chunk'"

$ tensq help sum prod
? 2 'one name'

$ tensq help functions > /dev/full
? 2 space

$ for name in info stats devices; do tensq help "$name" | cmp - <(tensq --help); done

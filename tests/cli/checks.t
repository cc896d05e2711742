# -e is silent when every element is true.
$ tensq -e true; tensq -e 'arange(5) < 5'; tensq --exit-status '{a: 1 < 2, b: [[true], [1] > 0]}'; echo passed
passed

# Otherwise it says where, and with which values.
$ tensq -e 'arange(6).reshape(2, 3) < [9, 9, 1.5]' 2>&1
tensq: false for 2 of 6 elements, first at [0, 2]: 2 < 1.5
? 1

$ tensq -e 'all(f32([0.1, 0.7]) <= 0.5)' 2>&1
tensq: false for 1 of 2 elements, first at [1]: 0.7 <= 0.5
? 1

$ tensq -e 'allclose([1, 2], [1, 2.5])' 2>&1
tensq: false for 1 of 2 elements, first at [1]: 2 close to 2.5
? 1

$ tensq -e 'isfinite([1, 2, nan])' 2>&1
tensq: false for 1 of 3 elements, first at [2]
? 1

# Of a chain or an `and`, it shows a comparison that is false.
$ for test in '0 < [1, 2, 5] <= 3' '0 < [1, -4, 2] <= 3' '([1, 8] < 5) & ([1, 1] > 0)' \
$     'all([1, 2] < 3) and all([[4, 7]] < 5)' '1 < 2 < 2 < 5'; do
$   tensq -e "$test" 2>&1 || test $? = 1
$ done
tensq: false for 1 of 3 elements, first at [2]: 5 <= 3
tensq: false for 1 of 3 elements, first at [1]: 0 < -4
tensq: false for 1 of 2 elements, first at [1]: 8 < 5
tensq: false for 1 of 2 elements, first at [0, 1]: 7 < 5
tensq: false: 2 < 2

# The values are the result's own, not those of a later comparison.
$ for test in 'a = 3 < 2; b = 5 < 4; a' 'a = 3 < 2; false' 'not 1 < 2' 'any([3] < 2)'; do
$   tensq -e "$test" 2>&1 || test $? = 1
$ done
tensq: false: 3 < 2
tensq: false
tensq: false
tensq: false

$ tensq -e '{a: [1, 5], b: 0, c: 7} < 3' 2>&1
tensq: false for 1 of 2 elements, first at [1]: 5 < 3
  in field a
tensq: false: 7 < 3
  in field c
? 1

$ tensq -e '[max(c) < 4 for c in chunk(arange(5), 2)]' 2>&1
tensq: false: 4 < 4
  in item 1
? 1

# No check passes by accident.
$ tensq -e 1
? 2 boolean int64

$ tensq -e '[]'
? 2 empty

$ tensq -e '{}'
? 2 empty

$ tensq -e '{a: true, b: zeros([2, 0]) < 1}'
? 2 empty '(2, 0)'

$ tensq -e null
? 2 null

$ tensq -e true -o a.json
? 2 -o

$ tensq -e 'u8([3]) - u8([5]) > 0' --warnings error
? 2 overflow

$ tensq 'arange(1000000)' -o a.npy; head -c 7000000 a.npy | tensq -e 'x[:5] < 5'
? 2 truncated

# -q leaves only the status, and errors.
$ tensq -e -q true; tensq -e -q '{a: [true, arange(3) < 1]}' 2>&1 || echo $?
1

$ tensq -e -q 1
? 2 boolean

$ tensq -q true
? 2 -e

$ echo 1 > a.json; tensq info a.json --expect a.json
? 2 --expect

# Shapes and tuples are equal only as wholes.
$ tensq -e 'zeros(768).shape == (768, 768)' 2>&1
tensq: false: (768,) == (768, 768)
? 1

$ tensq 's = zeros([2, 3]).shape; [s == (2, 3), s == [2, 3], s != (2,), s[:1] == (2, 2), () == (1,)]'
$ tensq 's = zeros([2, 3]).shape; [s + (1,), (1,) * 2 + s, s * 2]'
[true,true,true,false,false]
[[2,3,1],[1,1,2,3],[4,6]]

# No check passes without having looked.
$ echo '[{"loss": 0.1}, {"loss": null}]' | tensq -e 'all(x.loss < 0.5)'
? 2 drop_none

$ echo '[{"loss": 0.1}, {}]' | tensq -e 'max(x.loss) < 0.5'
? 2 drop_none

$ echo 'loss,step' > t.csv; tensq -e 'len(x) == 0' t.csv; tensq -e 'all(x.loss < 0.5)' t.csv
? 2 t.csv 'no elements'

$ tensq -e '1 > 2; 2 > 1'
? 2 'thrown away'

$ echo 2 > g.json
$ for check in '-e false' '1 --expect g.json' 'diff g.json g.json'; do
$   tensq $check --explain 2>&1 | grep -c 'nothing to check' || test $? = 2
$ done
1
1
1

$ tensq 'ones(3)' -o v.npy
$ tensq '[x.shape == s, x.shape != s, [x.shape] == [(3, 3)], {a: x.shape} == {a: (3, 3)}]' v.npy --arg 's=[3, 3]'
[false,true,false,{"a":false}]

$ echo '{}' | tensq -e 'all([all(v > 0) for v in values(x)])'
? 2 'no elements'

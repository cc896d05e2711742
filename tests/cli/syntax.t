# Precedence and grouping are Python's.
$ tensq '[1 + 2 * 3, 10 - 3 - 2, 100 // 7 % 4, 2 * 3 ** 2, -2 ** 2, 2 ** 2 ** 3, -~5, +-+3]'
[7,5,2,18,-4,256,6,-3]

$ tensq '[1 << 2 + 1, 6 & 3 << 1, 0x1 ^ 3 & 2, 4 | 0x1 ^ 5, 64 >> 2 >> 1, 2 ** -1 * 4]'
[8,6,3,4,8,2.0]

$ tensq '[1 | 2 == 3, not 1 == 2, true or true and false, not false and false, not not 2]'
[true,true,true,false,true]

$ tensq '[1 < 2 < 3, 3 > 2 > 2, (3 > 2) > 0, 1 < 3 > 2 != 5, 2 == 2 == 1]'
[true,false,true,true,false]

$ tensq 'a = arange(5); 0 < a < 4 and a != 2 or a == 4'
[false,true,false,true,true]

$ tensq '1 + not 2'
? 2 not parentheses

$ tensq '10 ^ -3'
? 2 '**'

$ tensq '10 ^ +3'
? 2 '**'

$ tensq '2.5 ^ 2'
? 2 '**'

$ tensq 'a = 6; [a ^ 3, 0x6 ^ 3]'
[5,5]

# Literals.
$ tensq '[1_000, 0xFF, 0x_f_f, 0o17, 0b101, 000]'
[1000,255,255,15,5,0]

$ tensq '[1.5e3, .5, 2., 1E-2, 1_0.0_1, 1e999]'
[1500.0,0.5,2.0,0.01,10.01,Infinity]

$ tensq '1.5 - 2j'
{"re":1.5,"im":-2.0}

$ tensq '{a: [true, True, false, False], b: [null, None, newaxis], c: [pi, e, -inf, nan]}'
{"a":[true,true,false,false],"b":[null,null,null],"c":[3.141592653589793,2.718281828459045,-Infinity,NaN]}

$ tensq "['a\"b', \"\\u00e9\\t#;\"]"
["a\"b","é\t#;"]

$ for number in 1__0 1_ 1_e5 1e 0x 0x0x1 0b12 2x; do tensq "$number" 2>> errors || test $? = 2; done
$ grep -c 'is not a number' errors
8

$ tensq '010'
? 2 'leading zeros' 0o10

$ tensq '18446744073709551616'
? 2 '64 bits' float

$ tensq '"open'
? 2 'never closed'

# Statements and names.
$ tensq $'a = [1,  # one\n     2]\n\n;b = a * 2; b;\n'
[2,4]

$ tensq 'a = 1; a = a + 1; pi = 3; e = a; pi * e'
6

$ tensq 'sum = 10; sum([sum, 1])'
11

$ tensq 'a, b = chunk(arange(4), 2); a, b = b, a; a - b'
[2,2]

$ tensq 'a, b = chunk(arange(3), 3)'
? 2 '3 items' '2 names'

$ tensq '[np.pi > 3, np.linalg.norm([3, 4]), np.float32(2).dtype]'
[true,5.0,"float32"]

# An error has a caret, and where it can a hint.
$ tensq 'a = zeros([2, 3]); 1 + a % [1, 2]' 2> err || test $? = 2; sed -n 1,3p err
tensq: error: cannot broadcast shapes (2, 3) and (2,)
  a = zeros([2, 3]); 1 + a % [1, 2]
                           ^

$ printf 'total = 1\nkey = "éé"; totl + 1\n' > p.tq; tensq -f p.tq 2>&1
tensq: error: unknown name 'totl'
  in p.tq, line 2, column 13:
  key = "éé"; totl + 1
              ^
hint: did you mean 'total'?
? 2

$ tensq "$(printf '1+%.0s' {1..100})oops$(printf '+1%.0s' {1..100})" 2> err || test $? = 2; sed -n 2,3p err
  ...1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+oops+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1...
                                                     ^

$ tensq '(1]'
? 2 "expected ',' or ')', found ']'"

$ tensq '1 +'
? 2 'the program ends'

$ tensq 'true && false'
? 2 '`and`'

$ tensq 'true || false'
? 2 '`or`'

$ tensq '!true'
? 2 'not x'

$ tensq '1 − 2'
? 2 ASCII

$ tensq 'flaot32(1)'
? 2 "did you mean 'float32'"

$ tensq 'eye(2).shpe'
? 2 "did you mean 'shape'"

$ tensq 'eye(2).sum'
? 2 '.sum()'

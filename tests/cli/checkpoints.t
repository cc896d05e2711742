# Metadata goes from the first input that has any to the output, and then --meta does.
$ tensq '{w: f32([1.5])}' -o plain.safetensors
$ tensq x plain.safetensors -o a.safetensors --meta format=pt --meta 'note=a=b "c"'
$ tensq x plain.safetensors -o b.safetensors --meta format=tf
$ tensq '[metadata(m) for m in inputs]' plain.safetensors a.safetensors
$ tensq 'x + y + z' plain.safetensors a.safetensors b.safetensors -o c.safetensors --meta note=new
$ tensq 'metadata(x)' c.safetensors
$ tensq x a.safetensors -o d.safetensors --no-meta; cmp d.safetensors plain.safetensors
[{},{"format":"pt","note":"a=b \"c\""}]
{"format":"pt","note":"new"}

$ tensq '{w: [1]}' -o a.safetensors --meta format=pt
$ tensq '{v: x}' a.safetensors#w -o b.safetensors; tensq info b.safetensors --json
{"file":"b.safetensors","name":"v","dtype":"int64","shape":[1],"bytes":8,"metadata":{"format":"pt"}}

$ tensq 1 -o a.npy --meta a=b
? 2 --meta safetensors

$ tensq 1 -o a.safetensors --meta a
? 2 KEY=VALUE

# A float cast of a checkpoint keeps its integers and bools, but not those of text, nor one by name.
$ tensq '{ids: [257, 511], on: [true], w: f32([257])}' -o m.safetensors
$ tensq 'bf16(x)' m.safetensors; tensq 'astype(x, bf16)' m.safetensors; tensq 'bf16(x.ids)' m.safetensors
$ echo '{"w": [257]}' | tensq 'bf16(x)'
{"ids":[257,511],"on":[true],"w":[256.0]}
{"ids":[257,511],"on":[true],"w":[256.0]}
[256.0,512.0]
{"w":[256.0]}

# float8 is a dtype of its own in a comparison, with its own ULP.
$ tensq '{w: float8_e4m3fn([1, 2])}' -o a.safetensors
$ tensq 'f32(x)' a.safetensors --expect a.safetensors -q || echo $?
$ tensq 'f32(x)' a.safetensors --expect a.safetensors --ignore-dtype
$ tensq '{w: float8_e4m3fn([1.125, 2])}' --expect a.safetensors --ulp 1
$ tensq '{w: float8_e4m3fn([1.25, 2])}' --expect a.safetensors --ulp 1 -q || echo $?
1
1

$ tensq '{w: float4_e2m1fn([1, 2, 3])}' -o a.safetensors
? 2 float4_e2m1fn

# Damage anywhere in an .npz member shows, whichever part is used.
$ tensq '{w: arange(10**5)}' -o a.npz; printf X | dd of=a.npz bs=1 seek=700000 conv=notrunc status=none
$ tensq 'x.w[0]' a.npz
? 2 a.npz CRC

$ tensq '{w: arange(3)}' -o a.npz; printf v | dd of=a.npz bs=1 seek=30 conv=notrunc status=none
$ tensq x a.npz
? 2 a.npz name

# So is what is made of those integers, until it is made a float.
$ tensq '{ids: [257, 511]}' -o m.safetensors; tensq x.ids m.safetensors -o ids.npy
$ tensq 'bf16({a: x.ids[:1] + 2, b: concat([y, y])[1:3], c: x.ids * 1.0})' m.safetensors ids.npy
{"a":[259],"b":[511,257],"c":[256.0,512.0]}

$ tensq '{w: float8_e4m3fn([1.5]), scale: f32(2), b: bf16(1)}' -o m.npz
$ tensq 'x.w * x.scale + x.b' m.npz:float8_e4m3fn
[4.0]

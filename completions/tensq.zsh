#compdef tensq
# Completion of tensq's arguments in zsh.

# Made by `make man`:
local -a tensq_commands=(
    diff info stats repl devices help
)
local -a tensq_topics=(
    functions options
)
local -a tensq_functions=(
    abs absolute acos acosh adaptive_avg_pool2d add all allclose amax amin angle any append arange
    arccos arccosh arcsin arcsinh arctan arctan2 arctanh argmax argmin argpartition argsort argwhere
    around array array_equal array_split asarray ascontiguousarray asin asinh astype atan atan2
    atanh atleast_1d atleast_2d average avg_pool1d avg_pool2d batch_norm bf16
    binary_cross_entropy_with_logits bincount bitwise_and bitwise_invert bitwise_left_shift
    bitwise_not bitwise_or bitwise_right_shift bitwise_xor blackman bmm bool broadcast_arrays
    broadcast_shapes broadcast_to c128 c64 can_cast cat cbrt cdist ceil cholesky chunk clamp clip
    clone column_stack complex concat concatenate cond conj conjugate contiguous conv1d conv2d
    conv3d conv_transpose1d conv_transpose2d convolve copy copysign corrcoef correlate cos cosh
    cosine_similarity count count_nonzero cov cross cross_entropy cumprod cumsum cumulative_prod
    cumulative_sum deg2rad degrees delete dense det diag diagonal dict diff digitize divide divmod
    dot drop_none dstack dtype eig eigh eigvals eigvalsh einsum elu embedding empty empty_like
    endswith enumerate equal erf exp exp2 expand expand_dims expm1 eye f16 f32 f64 fabs fft fft2
    fftfreq fftn fftshift fill_diagonal fill_none filter finfo fix flatnonzero flatten flip fliplr
    flipud float float4_e2m1fn float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz
    float8_e8m0fnu float_bits floor floor_divide fmax fmin fmod fnmatch format frexp from_offsets
    full full_like gather gcd gelu geomspace get glu gradient greater greater_equal group_norm
    groupby hamming hanning hardswish heaviside hfft histogram histogram2d hsplit hstack hypot i16
    i32 i64 i8 identity ifft ifft2 ifftn ifftshift ihfft iinfo imag index index_select indices inner
    insert int interp interpolate intersect1d inv invert irfft irfft2 irfftn is_floating_point
    is_none isclose isdtype isfinite isin isinf isinstance isnan isscalar issubdtype item items iter
    ix_ join keys kl_div kron l1_loss layer_norm lcm ldexp leaky_relu left_shift len less less_equal
    lexsort linear linspace list load_like load_tile load_tile_like log log10 log1p log2 log_softmax
    logaddexp logcumsumexp logical_and logical_not logical_or logical_xor logspace logsumexp lower
    lstsq map masked_fill matmul matrix_norm matrix_power matrix_rank matrix_transpose max
    max_pool1d max_pool2d maximum mean median meshgrid metadata min minimum mish mod moveaxis
    mse_loss multiply nan_to_num nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmedian
    nanmin nanpercentile nanprod nanquantile nanstd nansum nanvar narrow ndim negative next
    nextafter nll_loss nonzero norm normalize not_equal num num_tiles numel offsets one_hot ones
    ones_like outer packbits pad pad_none partition percentile permutation permute permute_dims pinv
    pixel_shuffle polyfit polyval positive pow power print prod ptp put_along_axis qr quantile
    rad2deg radians ragged rand randint randn range ravel ravel_multi_index real reciprocal relu
    remainder removeprefix removesuffix repeat repeat_interleave replace repr reshape result_type
    reversed rfft rfft2 rfftfreq rfftn right_shift rint rms_norm roll rot90 round rsqrt
    scaled_dot_product_attention scatter scatter_add searchsorted select setdiff1d shape sigmoid
    sign signbit silu sin sinc sinh size slice sliding_window_view slogdet softmax softplus solve
    sort sort_values sorted split sqrt square squeeze stack startswith std store_tile str strip
    subtract sum svd svdvals swapaxes take take_along_axis tan tanh tensordot tile tiles to tolist
    topk trace transpose trapezoid tri tril tril_indices triu triu_indices true_divide trunc tuple
    u16 u32 u64 u8 unbind unflatten unfold union1d unique unique_all unique_counts unique_inverse
    unique_values unpackbits unravel_index unsqueeze unstack untile unwrap upper values var vdot
    vecdot vector_norm view vsplit vstack where zeros zeros_like zip
)
local -a tensq_options=(
    '*-o[Write there, in the format of its extension]:PATH:_files'
    '*--output=[Write there, in the format of its extension]:PATH:_files'
    '*--to=[The output format]:FORMAT:(json typed-json jsonl csv tsv raw npy pt npz gguf safetensors onnx mat netcdf hdf5 zarr parquet image audio table plot png)'
    '*--from=[The format of the inputs, where their names do not tell]:FORMAT:(json typed-json jsonl csv tsv raw npy pt npz gguf safetensors onnx mat netcdf hdf5 zarr parquet image audio)'
    '*-f[Read the program from FILE]:FILE:_files'
    '*--file=[Read the program from FILE]:FILE:_files'
    '*--arg=[Bind a value]:NAME=JSON: '
    '*-e[Print no result; exit 1 unless every element is true, and say where it is false]'
    '*--exit-status[Print no result; exit 1 unless every element is true, and say where it is false]'
    '*--expect=[Compare the result with GOLDEN instead of printing it]:GOLDEN:_files'
    '*--each[Run the program for each unnamed input, as x, with its path in `file`]'
    '*--stream[Run the program for each JSON value or table row of standard input, as it arrives]'
    '*--x=[Plot the other columns of a table against this one]:NAME: '
    '*--digest[Make info give a SHA-256 of each tensor, the same in every format]'
    '*--device=[cpu (the default), gpu, gpu:N, or auto to pick by estimated cost]:DEVICE:(cpu gpu auto)'
    '*--threads=[The default is the CPUs that this process may use]:N: '
    '*--warnings=[What integer overflow, integer division by zero and a cast that cannot hold its value do]:error|warn|ignore:(error warn ignore)'
    '*--meta=[Set a key of the output'\''s metadata]:KEY=VALUE: '
    '*--no-meta[Do not carry an input'\''s metadata over to the output]'
    '*--strict-json[Write NaN and the infinities as strings]'
    '*--json[Make diff, --expect, info, stats and devices report in JSON]'
    '*--explain[Print the fused plan and stop]'
    '*--time[Print each stage'\''s time and throughput on standard error]'
    '*--fsync[Flush output files, and their folders, to disk]'
    '*-h[Print the help]'
    '*--help[Print the help]'
    '*--version[Print the version]'
    '*--header[The first row of a table holds names]'
    '*--no-header[The first row of a table holds values]'
    '*--sep=[The separator of the tables that are read]:CHAR: '
    '*--decimal=[Their decimal mark, a point or a comma]:CHAR: '
    '*--skip=[Pass over their first N lines]:N: '
    '*--empty-rows=[Whether a row of separators alone is a spacer, or a row of missing values]:skip|nan:(skip nan)'
    '*--rtol=[In a comparison, pass where |a - e| <= A + R * |e|]:R: '
    '*--atol=[The A of --rtol]:A: '
    '*--ulp=[Also pass floats within N units in the last place]:N: '
    '*--close[Take the rtol and atol of PyTorch'\''s assert_close]'
    '*--rel-l2=[Bound the relative L2 error, alone or on top of the others]:X: '
    '*--max-mismatch=[Allow that many failures, but never a NaN or infinity]:N|P%: '
    '*--tol=[Set any of the six above for the keys that match]:GLOB\:rtol=R,...: '
    '*--bits[Compare the bits of floats, so that -0.0 differs from 0.0]'
    '*--no-nan[Fail on any NaN]'
    '*--ignore-dtype[Compare by value where the dtypes differ]'
    '*--only=[Compare or list only the keys that match one of these]:GLOB: '
    '*--exclude=[Leave out the keys that match]:GLOB: '
    '*--order=[List the failures worst first, or in the order of the file]:worst|file:(worst file)'
    '*--strip-prefix=[First take P off the keys of both sides]:P: '
    '*--update[Write each golden that is missing or fails]'
    '*--junit=[Write the outcome as JUnit XML, on errors too]:PATH:_files'
    '*--plot=[Draw where the worst tensor differs, as a PNG]:PATH:_files'
    '*-q[Print no report of a comparison or of -e; the exit status tells]'
    '*--quiet[Print no report of a comparison or of -e; the exit status tells]'
)
# End of what is made.

local context state state_descr line expl
local -A opt_args
_arguments -S $tensq_options '*: :->operand' && return
[[ $state == operand ]] || return

# The last of `line` is the word that is being completed.
if (( $+opt_args[-f] || $+opt_args[--file] )) || [[ $#line -gt 1 && $line[1] != (help|devices) ]]
then
    compset -P 1 '[[:IDENT:]]##='
    _files
elif (( $#line <= 1 )); then
    # A program with a call needs quotes, so a bare word is taken for a command if it can be one.
    [[ -z $compstate[quote] ]] && _wanted commands expl command compadd -a tensq_commands && return
    compset -P '*[^[:IDENT:]]'
    compset -S '[^[:IDENT:]]*'
    _wanted functions expl function compadd -S '' -a tensq_functions
elif [[ $#line == 2 && $line[1] == help ]]; then
    _wanted topics expl topic compadd -a tensq_topics tensq_functions
else
    _message 'no more arguments'
fi

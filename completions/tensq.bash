# Completion of tensq's arguments in bash.
# shellcheck shell=bash

# Made by `make man`:
declare -ga _tensq_commands=(
    diff info stats repl devices help
)
declare -ga _tensq_topics=(
    functions options
)
declare -ga _tensq_functions=(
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
declare -ga _tensq_options=(
    -o --output --to --from -f --file --arg -e --exit-status --expect --each --stream --x --digest
    --device --threads --warnings --meta --no-meta --strict-json --json --explain --time --fsync -h
    --help --version --header --no-header --sep --decimal --skip --empty-rows --rtol --atol --ulp
    --close --rel-l2 --max-mismatch --tol --bits --no-nan --ignore-dtype --only --exclude --order
    --strip-prefix --update --junit --plot -q --quiet
)
declare -gA _tensq_values=(
    [-o]='FILE'
    [--output]='FILE'
    [--to]='json typed-json jsonl csv tsv raw npy pt npz gguf safetensors onnx mat netcdf hdf5 zarr parquet image audio table plot png'
    [--from]='json typed-json jsonl csv tsv raw npy pt npz gguf safetensors onnx mat netcdf hdf5 zarr parquet image audio'
    [-f]='FILE'
    [--file]='FILE'
    [--arg]=''
    [--expect]='FILE'
    [--x]=''
    [--device]='cpu gpu auto'
    [--threads]=''
    [--warnings]='error warn ignore'
    [--meta]=''
    [--sep]=''
    [--decimal]=''
    [--skip]=''
    [--empty-rows]='skip nan'
    [--rtol]=''
    [--atol]=''
    [--ulp]=''
    [--rel-l2]=''
    [--max-mismatch]=''
    [--tol]=''
    [--only]=''
    [--exclude]=''
    [--order]='worst file'
    [--strip-prefix]=''
    [--junit]='FILE'
    [--plot]='FILE'
)
# End of what is made.

# Sets `words` to those up to the cursor. Bash has also cut them at each = and colon.
_tensq_read_words() {
    local line=" ${COMP_LINE:0:COMP_POINT}" piece
    for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        [[ $line == [[:space:]]* ]] && words+=("")
        line=${line#"${line%%[![:space:]]*}"}
        words[-1]+=${line:0:${#piece}}
        line=${line:${#piece}}
    done
}

# Completes $2 from the rest of the arguments, with $1 before it.
_tensq_offer() {
    local word
    for word in "${@:3}"; do
        [[ $word == "$2"* ]] && COMPREPLY+=("$1$word")
    done
}

# Completes the name at the end of the program $1.
_tensq_offer_program() {
    local name=${1##*[^[:alnum:]_]} listing=63
    local before=${1%"$name"}
    ((COMP_TYPE == listing)) && before=
    _tensq_offer "$before" "$name" "${_tensq_functions[@]}"
    # A single match would end the word, and close its quote.
    ((${#COMPREPLY[@]} == 1)) && COMPREPLY+=("${COMPREPLY[0]}(")
}

_tensq_offer_value() {
    local choices
    read -ra choices <<< "${_tensq_values[$1]-FILE}"
    if [[ ${choices[*]} == FILE ]]; then
        compopt -o default
    else
        _tensq_offer "" "$2" "${choices[@]}"
    fi
}

# Bash itself completes a file after NAME=, unless that is in quotes.
_tensq_offer_input() {
    [[ $1 =~ ^[[:alnum:]_]+= ]] && mapfile -t COMPREPLY < <(compgen -f -P "${1%%=*}=" -- "${1#*=}")
    compopt -o default
}

_tensq() {
    local words=() operands=() word pending='' ended='' has_file=''
    COMPREPLY=()
    _tensq_read_words
    for word in "${words[@]:1:${#words[@]}-2}"; do
        if [[ $pending ]]; then
            pending=
        elif [[ $word =~ ^[0-9]?[\<\>]+$ ]]; then
            pending=$word
        elif [[ $ended || ($word != --* && " ${_tensq_options[*]} " != *" $word "*) ]]; then
            operands+=("$word")
        else
            [[ $word == -- ]] && ended=1
            [[ $word == -f || ${word%%=*} == --file ]] && has_file=1
            [[ ${_tensq_values[$word]+set} ]] && pending=$word
        fi
    done

    word=${words[-1]}
    if [[ $pending ]]; then
        _tensq_offer_value "$pending" "$2"
    elif [[ ! $ended && $word == --*=* ]]; then
        _tensq_offer_value "${word%%=*}" "$2"
    elif [[ ! $ended && $word =~ ^-(-.*|[a-z]?)$ ]]; then
        _tensq_offer "" "$2" "${_tensq_options[@]}"
    elif [[ $has_file ]]; then
        _tensq_offer_input "$2"
    elif ((${#operands[@]} == 0)); then
        # A program with a call needs quotes, so a bare word is taken for a command if it can be one.
        [[ $word == "$2" ]] && _tensq_offer "" "$2" "${_tensq_commands[@]}"
        ((${#COMPREPLY[@]})) || _tensq_offer_program "$2"
    elif [[ ${operands[*]} == help ]]; then
        _tensq_offer "" "$2" "${_tensq_topics[@]}" "${_tensq_functions[@]}"
    elif [[ ${operands[0]} != help && ${operands[0]} != devices ]]; then
        _tensq_offer_input "$2"
    fi
}

complete -F _tensq tensq

numbers = @(varargin) reshape (mod ((1:prod ([varargin{:}])) .^ 2 * 7, 23) - 11, varargin{:});
both = @(f, varargin) nthargout (1:2, f, varargin{:});
wide = ! isempty (getenv ("SWITCHCL_SPEC_WIDE"));

## Fourier transforms.  Each shape costs a kernel.
A = numbers (4, 3);
Z = complex (A, flipud (A));
close_to (@(x) {fft(x), ifft(x), fft(x.', [], 2), fft2(x), ifft2(x), fftn(x)}, A);
close_to (@(x) {fft(x), ifft(x), fft2(x), ifftn(x)}, Z);
close_to (@(x) {fft(x(1:3, :), 4), fft([x; x], 4), fft2(x(1:2, 1:2), 4, 3)}, A);
close_to (@fft, int8 (A));
close_to (@fft, [1 2 3 2]' * [1 2 3]);  # symmetric, so the result is real
same (@(x) fft (x, 1), int8 (A));
same (@fft2, int8 (3));
same (@fft, zeros (0, 3, "single"));
falls_back ("fft", @(x) fft (x, -1), A);
falls_back ("fft", @(x) fft (x, [], 3), A);
same (@(x) {fftshift(x), ifftshift(x, 2)}, A);
falls_back ("fft", @fft, [1 Inf 3 4]);
shapes = {{4, 3}};
if (wide)
  shapes = {{4, 3}, {1, 101}, {300, 1}, {6, 5, 7}, {2, 1, 3, 4}};
  close_to (@(x) {fft(x, 5, 3), ifft(x, [], 2), fft2(x), fftn(x, [2 7 3])}, numbers (3, 4, 2));
  close_to (@(x) {fft(x), ifft(x * (1 + 2i))}, single (numbers (1, 12)));
  close_to (@(x) fft (x, 3), 5);
  close_to (@(x, y) {fftconv(x, y), fftfilt(y, x)}, numbers (1, 9) / 7, [1 2 4]);
endif
for shape = shapes  # on the host, rounding decides whether these are real
  x = numbers (shape{1}{:}) / 7;
  for back = {@(x) ifft (fft (x)), @(x) ifft2 (fft2 (x)), @(x) ifftn (2 * fftn (x)) / 2}
    assert (gather (back{1} (gpuArray (x))), x, 1e-13);
  endfor
endfor

## Convolutions of whole numbers are exact.
A = numbers (6, 5);
for shape = {"full", "same", "valid"}
  same (@(x, y) conv2 (x, y, shape{1}), A, numbers (3, 2));
  same (@(x, y) conv2 (x, y, shape{1}), numbers (2, 3), {numbers(3, 5)});
  same (@(x) conv2 ([1 2], [1 0 3], x, shape{1}), A);
  same (@(x, y) conv (x, y, shape{1}), numbers (1, 7), numbers (4, 1));
  same (@(x, y) convn (x, y, shape{1}), numbers (4, 3, 3), numbers (2, 1, 2));
  same (@(x) filter2 ([1 2 1; 0 0 0; -1 -2 -1], x, shape{1}), A);
endfor
same (@conv2, int8 (A), A > 0);
same (@conv2, [1i 2], [-1i 2]);
same (@conv2, [1 NaN 2 Inf], [1 2]);
same (@conv2, [], [1 2]);
same (@(x) conv2 (x, x, "all"), A);
falls_back ("conv2", @conv2, [1 Inf 1], {[0 1 0]});

## Filters
same (@(x) both (@filter, [1 2 3], 2, x), A);
same (@(x, s) both (@filter, [1 2 3], 1, x, s, 2), A, numbers (2, 6));
same (@(x) both (@filter, 1:5, 1, x, 1:4), [1 2]);
same (@(x) nthargout (2, @filter, [1 2], 1, x), A);
same (@(x) both (@filter, 3, 1, x), int8 ([1 2]));
close_to (@(b, a, x) both (@filter, b, a, x), [1 2], [4 1 0.5], A);
close_to (@(x, s) both (@filter, [1 2 1], [1 0.5], x, s, 2), numbers (2, 4, 3), numbers (2, 2, 3));
close_to (@(x) filter (1, [1 -1 0], x), [1 2 NaN 4]);
close_to (@(x) filter (1, [1 -0.999 0], x), ones (1, 11000));  # more than one launch
close_to (@(x) both (@filter, 1i, [1 0.5i], x, 2), single ([1 2 3]));
close_to (@(y, a) both (@deconv, y, a), [1 5 11 15], [1 3]);
same (@filter, 1, [0 1], A);
same (@filter, [1 1], 1, A, [1 2]);
falls_back ("filter", @filter, {1}, {[1, zeros(1, 70), 1]}, 1:80);

## Polynomials, differences and integrals
same (@polyval, [2 0 -1], A);
same (@polyval, {3}, A);
same (@(p, x) polyval (p, x, [], [1 2]), [2 1], {A});
same (@(x) vander (x, 3), [2 3 NaN]);
same (@(x) both (@gradient, x), A);
close_to (@(x) both (@gradient, x, [0 1 3 4 8], 2), A);
same (@gradient, [1; 4], 2);
same (@(x) nthargout (1:3, @gradient, x, 2), numbers (3, 2, 4));
close_to (@(x) {del2(x), del2(x, 2), del2(x(1:3, :), [0 1 3 4 8])}, A);
same (@(x) {trapz(x), cumtrapz(x, 2), trapz(2 * (1:6)', x)}, A);
same (@cross, numbers (3, 2), [1 2; 3 4; 5 7]);
same (@(x) {dot(x, x), dot(x, x, 2), dot(x, x, 3), dot(x(:, 1), x(:, 2)')}, A);
same (@dot, [1i 2], [3 1i]);
same (@dot, int8 ([100 100]), int8 ([2 1]));
cellfun (@(f) same (@(x) f (x, "a", 2), magic (3)), {@fft2, @ifft2});

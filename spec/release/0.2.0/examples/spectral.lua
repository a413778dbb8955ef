-- Grows a labyrinth from noise by the Swift-Hohenberg equation, du/dt = r u - (1 + L)^2 u - u^3,
-- where L is the Laplacian on a periodic square. L is diagonal in Fourier space, so the stiff
-- linear part is taken implicitly with one division. Writes the picture to the file that is named.
local cl = require "switchcl"
local dev = cl.use(assert(cl.open()))
local path, n, waves, r, dt = arg[1] or "spectral.pgm", 128, 12, 0.3, 0.5
local plane = { axes = { 1, 2 } }

-- The wave numbers, in the order that rfft gives them, with `waves` stripes across the square.
local down, across = cl.range(0, n - 1, 1, "f32"), cl.range(0, n / 2, 1, "f32")
local k2 = (cl.minimum(down, n - down):reshape { n, 1 } ^ 2 + across ^ 2) / waves ^ 2
local linear = r - (1 - k2) ^ 2
local implicit = 1 - dt * linear
local explicit = cl.elementwise "u - dt * u * u * u"

local u = cl.normal({ n, n }, "f32", 1) / 10
for _ = 1, 300 do
  u = cl.fft.irfft(cl.fft.rfft(explicit { u = u, dt = dt }, plane) / implicit, plane)
end

local file = assert(io.open(path, "wb"))
assert(file:write(("P5 %d %d 255\n"):format(n, n), (u * 160 + 128):cast "u8":to_bytes()))
assert(file:close())

-- Theory gives steady stripes of amplitude sqrt(4 r / 3), so the mean of u^2 is near 2 r / 3. Their
-- wave number is near 1.
local power = cl.fft.rfft(u, plane):abs() ^ 2
local strength, wave = u:dot(u) / u.size / (2 * r / 3), math.sqrt(power:dot(k2) / power:sum())
print(("%s: wrote %s; strength %.2f and wave number %.2f of theory's"):format(dev.runtime, path,
  strength, wave))
assert(math.abs(strength - 1) < 0.15 and math.abs(wave - 1) < 0.03, "these are not the stripes")

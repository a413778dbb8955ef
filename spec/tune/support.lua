-- A small kernel to tune, whose MODE makes it misbehave in one way or another.
local support = { N = 64 }

-- Each element becomes 2x + 1, after WORK rounds of arithmetic that change nothing.
support.SOURCE = [=[
#if MODE == 1
#pragma clang __debug llvm_fatal_error
#elif MODE == 2
#error refused on purpose
#endif
kernel void twice(global float *y, global const float *x, global volatile int *zero) {
  size_t i = get_global_id(0);
  float value = x[i];
#if MODE == 3
  *(global volatile int *)(size_t)zero[0] = 1;
#elif MODE == 4
  y[i] = 2 * value + 1 + (i == 63);
  return;
#elif MODE == 5
  y[i] = i == 17 ? NAN : 2 * value + 1;
  return;
#elif MODE == 6
  y[i + 1] = 2 * x[(i + 1) % 64] + 1;
  y[0] = 2 * x[0] + 1;
  return;
#elif MODE == 7
  local volatile float large[1 << 21];
  large[i + zero[0]] = value;
  value = large[i];
#endif
  for (int round = 0; round < WORK; round++) value = sqrt(value * value) + zero[0];
  y[i] = 2 * value + 1;
}]=]

-- Options for cl.tune, with `changes` made to them.
function support.options(device, changes)
  local x, y = {}, {}
  for i = 1, support.N do x[i], y[i] = i, 2 * i + 1 end
  local options = {
    device = device,
    source = support.SOURCE,
    kernel = "twice",
    params = { MODE = { 0 }, WORK = { 1 } },
    launch = { global = { support.N }, group = { 8 } },
    args = { device:zeros({ support.N }, "f32"), device:array(x, "f32"), device:zeros(1, "i32") },
    expect = { [1] = y },
    progress = false,
  }
  for name, value in pairs(changes or {}) do options[name] = value or nil end
  return options
end

-- The trials by their value of one parameter.
function support.by(name, result)
  local trials = {}
  for _, trial in ipairs(result.trials) do trials[trial.params[name]] = trial end
  return trials
end

return support

local cl = require "switchcl"
local compat = require "switchcl.compat"
local errors = require "switchcl.errors"
local output = require "switchcl.cli.output"
local probes = require "switchcl.probes"
local thorough = require "switchcl.cli.thorough"

local INSTALL = "Install your GPU vendor's OpenCL driver, or PoCL for the CPU (on Debian and "
  .. "Ubuntu: apt install pocl-opencl-icd)."

local CLBLAST = package.config:find "^\\" and { "libclblast.dll", "clblast.dll" }
  or { "libclblast.so.1" }

--- The first whose pattern is in the reason for a rejection. ORIGIN is what named the runtime.
local REMEDIES = {
  { "it has no device", "Do as that says, or ignore this runtime if you have no use for it." },
  { "no platform", "Check that its hardware and kernel driver are present." },
  { "the %.icd file", "Write the library's path as the one line of ORIGIN, or remove that file." },
  { "cannot open shared object", "Install the missing library, or correct or remove ORIGIN." },
  { "ELF class", "It is for another architecture: install the right one, or remove ORIGIN." },
  { "[Pp]ermission denied", "Give this user the right to read it." },
  { "cannot start", "Install switchcl again: its worker must lie beside its library." },
  { "as it loaded", "Update the driver, or remove ORIGIN. The report is for its vendor." },
  { "", "Install the driver again, or correct or remove ORIGIN." },
}

--- What a user can do about each failed probe.
local CONSEQUENCES = {
  kernel = "Use another runtime, or update this driver.",
  ["vector-arrays"] = "Native GEMM now uses arrays of scalars. Do so in your kernels too.",
  ["odd-unroll"] = "Give #pragma unroll a power of two in your kernels.",
  gemm = 'Try backend = "clblast", or another runtime.',
  f64 = "Do not trust f64 or c128 on this device.",
  f16 = "Do not trust f16 on this device.",
  ["svm-pointers"] = "Pass arrays as arguments of their own, not as pointers in structs.",
}

---@param runtime switchcl.Runtime
---@return string?
local function remedy_for(runtime)
  local origin = runtime.origin == "well-known library" and runtime.path or runtime.origin
  for _, remedy in ipairs(REMEDIES) do
    if runtime.reason:find(remedy[1]) then
      return (remedy[2]:gsub("ORIGIN", { ORIGIN = origin }))
    end
  end
end

--- A GEMM through CLBlast would take 10 s to compile, so this only asks the dynamic linker.
---@return { library: string, ok: boolean, reason: string? }
local function find_clblast()
  local chosen = os.getenv "SWITCHCL_CLBLAST"
  local library, found, reason
  for _, name in ipairs(chosen and chosen ~= "" and { chosen } or CLBLAST) do
    library, found, reason = name, package.loadlib(name, "CLBlastSgemm")
    if found then break end
  end
  -- Where the system has no ICD loader, switchcl gives CLBlast a library of its own by that name.
  if found or tostring(reason):find "^libOpenCL%.so%.1" then
    return { library = library, ok = true }
  end
  return { library = library, ok = false, reason = reason,
    remedy = "Native GEMM works without it. On Debian and Ubuntu: apt install libclblast1." }
end

---@param runtime string
---@param number integer?
---@return table
local function examine(runtime, number)
  local found = { runtime = runtime, device = number, ok = false, probes = {} }
  local results, problem = errors.attempt(function()
    return compat.scope(function(keep)
      local device = keep(errors.check(cl.open { runtime = runtime, device = number }))
      found.runtime, found.device = device.runtime, device.number
      found.name, found.driver = device.name, device.driver
      return probes.run(device)
    end)
  end)
  found.probes, found.problem, found.ok = results or {}, problem, results ~= nil
  for _, result in ipairs(found.probes) do
    if not result.passed and not result.absent then
      found.ok, result.remedy = false, not result.inconclusive and CONSEQUENCES[result.name] or nil
    end
  end
  return found
end

---@param report table
local function show_installation(report)
  local rows, clblast = { { "switchcl", report.version } }, report.clblast
  for _, runtime in ipairs(report.runtimes) do
    if runtime.ok then rows[#rows + 1] = { runtime.name, runtime.path } end
  end
  if clblast.ok then rows[#rows + 1] = { "CLBlast", clblast.library } end
  rows[#rows + 1] = { "cache", report.cache }
  rows[#rows + 1] = { "data", report.data }
  output.table(rows)
  for _, runtime in ipairs(report.runtimes) do
    if not runtime.ok then
      print(("\n%s (%s) was rejected:"):format(runtime.name, runtime.path))
      print(output.indent(runtime.reason .. "\n" .. runtime.remedy, 2))
    end
  end
  if not clblast.ok then
    print("\nCLBlast cannot be loaded:")
    print(output.indent(clblast.reason .. "\n" .. clblast.remedy, 2))
  end
  if report.remedy then print("\nNo OpenCL runtime works. " .. report.remedy) end
end

---@param found table
local function show_device(found)
  local about = found.name and (" device %d (%s), driver %s"):format(found.device, found.name,
    found.driver)
  print("\n" .. found.runtime .. (about or ""))
  if found.problem then print(output.indent(found.problem, 2)) end
  for _, result in ipairs(found.probes) do
    local verdict = result.passed and "passed" or result.absent and "absent" or "FAILED"
    local detail = ("%s\n%s\n%s"):format(result.detail, result.remedy or "", result.unsaved or "")
    print(("  %-13s  %s  %s"):format(result.name, verdict, output.indent(detail, 25):sub(26)))
  end
end

---@type switchcl.Command
return {
  summary = "Say what is installed and what was rejected, then probe each device.",

  configure = function(parser)
    parser:option("--runtime", "Probe only this name, .icd file or library.")
    parser:option("--device", "That runtime's device, from 1."):convert(tonumber)
    parser:flag("--thorough", "Also check every family of kernels, and write a report.")
    parser:option("--report", "The file for that report.")
    parser:option("--only", "Run only the checks with this in their names; may be repeated.")
      :count "*"
    parser:flag("--json", "Print JSON.")
  end,

  run = function(options)
    if options.device and not options.runtime then
      errors.raise("argument", "--device needs --runtime")
    end
    if (options.report or #options.only > 0) and not options.thorough then
      errors.raise("argument", "--%s needs --thorough", options.report and "report" or "only")
    end
    local checks = options.thorough and thorough.choose(options.only)
    local path = options.thorough and thorough.reserve(options.report)
    local store, targets = cl.store(), {}
    local report = { version = cl.version, cache = store.cache, data = store.data,
      clblast = find_clblast(), runtimes = {}, devices = {} }
    for i, runtime in ipairs(cl.runtimes()) do
      report.runtimes[i] = { name = runtime.name, path = runtime.path, origin = runtime.origin,
        ok = runtime.ok, reason = runtime.reason, remedy = runtime.reason and remedy_for(runtime) }
      for number in ipairs(runtime.devices) do targets[#targets + 1] = { runtime.name, number } end
    end
    if options.runtime then targets = { { options.runtime, options.device } } end
    report.ok = #targets > 0
    report.remedy = not report.ok and INSTALL or nil
    if not options.json then show_installation(report) end
    for i, target in ipairs(targets) do
      local found = examine(target[1], target[2])
      if not options.json then show_device(found) end
      if path and not found.problem then
        local device = errors.check(
          cl.open { runtime = target[1], device = found.device, timeout = thorough.DEADLINE })
        thorough.examine(device, checks, found, options.json)
        device:close()
      end
      report.devices[i], report.ok = found, report.ok and found.ok
      if path then thorough.save(path, report) end -- so that an interrupted run leaves what it has
    end
    if path then thorough.save(path, report) end
    if path and not options.json then print("\nThe report is in " .. path .. ".") end
    if options.json then output.json(report) end
    return report.ok and 0 or 1
  end,
}

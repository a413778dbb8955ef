-- Counts the checks of a script that runs without Busted.
local tally = {}
local passed, failed = 0, 0

function tally.check(title, action, ...)
  local ok, message = pcall(action, ...)
  if ok then passed = passed + 1 else failed = failed + 1 end
  if not ok then print(("FAILED %s: %s"):format(title, message:sub(1, 1500))) end
end

function tally.exit()
  print(("%s: %d passed, %d failed"):format(table.concat(arg, ","), passed, failed))
  os.exit(failed == 0)
end

return tally

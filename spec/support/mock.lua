-- Copies of libraries/mock.c, whose name says what kind of driver each is.
local shell = require "spec.support.shell"

return function(name, folder)
  local path = ("%s/lib%s.so"):format(folder or shell.folder(), name)
  return shell.write(path, shell.read(shell.build .. "/spec/libmock.so"))
end

#pragma once

// A number that changes in the child at each fork. What was opened under another number belongs to
// the parent: the child has none of its threads, and must not touch its worker or its locks.
unsigned swcl_fork_generation(void);

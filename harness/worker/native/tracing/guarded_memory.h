// An allocator for tensors on the CPU that puts a known pattern around each buffer, and into it. A
// kernel that writes out of bounds then shows every time, and harms nothing. One that reads there,
// or reads what was never written, gets the same wrong value every time.
#pragma once

namespace branchsmith::worker {

// For the buffers that are allocated from now on.
void GuardMemory(bool is_on);

// Whether the pattern around any buffer has been overwritten since this was last asked.
bool TakeOverrun();

}  // namespace branchsmith::worker

// The ways in which a command ends early.
#pragma once

#include <stdexcept>

namespace branchsmith {

// A wrong call or a broken set-up. Shown as one line, with exit status 2.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A file that cannot be written, as on a full disk or in a read-only folder.
struct WriteError : Error {
  using Error::Error;
};

// The user has asked for the end, with Ctrl-C or a signal.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace branchsmith

#ifndef AH_TEST_SUPPORT_FAKEDRIVER_H
#define AH_TEST_SUPPORT_FAKEDRIVER_H

#include "../../lib/Runtime/Driver.h"

#include <list>
#include <map>
#include <vector>

/// What the fake driver has been asked to do.
struct FakeRecord {
  size_t memoryBytes = size_t{8} << 30;
  std::map<void *, size_t> allocations;
  std::list<std::string> modules;
  int tensorMaps = 0;
  /// Of the last launch.
  std::vector<ah::runtime::LaunchAttribute> attributes;
};

FakeRecord &fakeRecord();

#endif

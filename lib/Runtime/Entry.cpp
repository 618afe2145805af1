#include "Driver.h"

#include "ah/Runtime/Calls.h"
#include "ah/Runtime/Runtime.h"

using namespace ah::runtime;

void ahEnter(void *stream) { setStream(stream); }

const char *ahLeave() {
  static thread_local std::optional<std::string> error;
  error = takeError();
  return error ? error->c_str() : nullptr;
}

void ahRequire(int32_t condition, const char *message) {
  if (condition == 0)
    fail(message);
}

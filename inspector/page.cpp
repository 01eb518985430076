#include "inspector/server.hpp"

#ifdef FORMIC_PAGE_FILE
// The assembler takes megabytes in no time, which the compiler would not.
asm(".pushsection .rodata\n"
    "formic_inspector_page:\n"
    ".incbin \"" FORMIC_PAGE_FILE
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char formic_inspector_page[];
#endif

namespace formic::inspector {

Result<std::string_view> page() {
#ifdef FORMIC_PAGE_FILE
    if (formic_inspector_page[0] != 0) return std::string_view(formic_inspector_page);
#endif
    return Error(
        "this build has no page for the inspector; build Formic again, with Node.js, npm and a network");
}

}  // namespace formic::inspector

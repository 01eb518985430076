#include "base/platform/float_mode.hpp"

#if !defined(__x86_64__) && !defined(__aarch64__)
#include <cfenv>
#endif

namespace formic::platform {
namespace {

// Each processor has `read_mode` and `write_mode`, and says which of the bits are settings and what those are
// in the standard mode.
#if defined(__x86_64__)

// MXCSR, and above it the control word of the x87, by which the C library rounds the numbers that it parses.
constexpr FloatMode settings = 0x0C3F'0000'FFC0;
constexpr FloatMode standard = 0x003F'0000'1F80;

FloatMode read_mode() {
    std::uint32_t sse = 0;
    std::uint16_t x87 = 0;
    asm volatile("stmxcsr %0; fnstcw %1" : "=m"(sse), "=m"(x87));
    return FloatMode{x87} << 32U | sse;
}

void write_mode(FloatMode mode) {
    constexpr std::uint32_t exceptions = 0x3F;
    const auto sse = static_cast<std::uint32_t>(mode);
    const auto x87 = static_cast<std::uint16_t>(mode >> 32U);
    // The x87 would trap on an exception that was raised while it was masked.
    if ((x87 & exceptions) != exceptions) asm volatile("fnclex");
    asm volatile("ldmxcsr %0; fldcw %1" : : "m"(sse), "m"(x87) : "memory");
}

#elif defined(__aarch64__)

// FPCR.
constexpr FloatMode settings = 0x07C8'9F07;
constexpr FloatMode standard = 0;

FloatMode read_mode() {
    FloatMode mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

void write_mode(FloatMode mode) {
    asm volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else

// Standard C++ knows only of rounding. WebAssembly has not even that.
constexpr FloatMode settings = ~FloatMode{0};
constexpr FloatMode standard = FE_TONEAREST;

FloatMode read_mode() {
    return static_cast<FloatMode>(std::fegetround());
}

void write_mode(FloatMode mode) {
    std::fesetround(static_cast<int>(mode));
}

#endif

struct ThreadFloats {
    bool is_in_formic = false;
    FloatMode of_game = 0;  ///< It holds while the thread is in Formic.
};

ThreadFloats& thread_floats() {
    static thread_local ThreadFloats floats;
    return floats;
}

// Reading the registers is quick, and writing them is not.
bool enter_formic() {
    ThreadFloats& floats = thread_floats();
    if (floats.is_in_formic) return false;
    const FloatMode mode = read_mode();
    floats = {true, mode};
    if ((mode & settings) != standard) write_mode((mode & ~settings) | standard);
    return true;
}

bool leave_formic() {
    ThreadFloats& floats = thread_floats();
    if (!floats.is_in_formic) return false;
    floats.is_in_formic = false;
    if ((floats.of_game & settings) != standard) write_mode(floats.of_game);
    return true;
}

}  // namespace

FloatMode float_mode() {
    return read_mode();
}

void set_float_mode(FloatMode mode) {
    if (((read_mode() ^ mode) & settings) != 0) write_mode(mode);
}

StandardFloats::StandardFloats() noexcept : switched_(enter_formic()) {}

StandardFloats::~StandardFloats() {
    if (switched_) leave_formic();
}

GameFloats::GameFloats() noexcept : switched_(leave_formic()) {}

GameFloats::~GameFloats() {
    if (switched_) enter_formic();
}

}  // namespace formic::platform

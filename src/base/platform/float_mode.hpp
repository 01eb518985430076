// The processor's floating-point mode, which each thread has for itself. Formic computes in the standard one:
// it rounds to the nearest, keeps denormals and traps nothing. The game may have set any other.
#pragma once

#include <cstdint>

namespace formic::platform {

/// The bits of the processor's control registers.
using FloatMode = std::uint64_t;

FloatMode float_mode();
/// For a thread of Formic's own that is to call the game as another thread would.
void set_float_mode(FloatMode mode);

/// The standard mode, for as long as it lasts. Each call from the game that computes with floats has one, and
/// so has each job on another thread. They nest.
class StandardFloats {
public:
    StandardFloats() noexcept;
    StandardFloats(const StandardFloats&) = delete;
    StandardFloats& operator=(const StandardFloats&) = delete;
    ~StandardFloats();

private:
    bool switched_;
};

/// The game's mode again, around a call of its code. If that sets another, the game keeps that one.
class GameFloats {
public:
    GameFloats() noexcept;
    GameFloats(const GameFloats&) = delete;
    GameFloats& operator=(const GameFloats&) = delete;
    ~GameFloats();

private:
    bool switched_;
};

}  // namespace formic::platform

// The locale of the C library, for the calling thread alone. Only Lua needs this, and so links it.
#pragma once

namespace formic::platform {

/// The "C" locale, for as long as it lasts. They nest.
class PlainLocale {
public:
    PlainLocale() noexcept;
    PlainLocale(const PlainLocale&) = delete;
    PlainLocale& operator=(const PlainLocale&) = delete;
    ~PlainLocale();

private:
    bool switched_;
};

/// The game's locale again, around a call of its code. If that sets another, the game keeps that one.
class GameLocale {
public:
    GameLocale() noexcept;
    GameLocale(const GameLocale&) = delete;
    GameLocale& operator=(const GameLocale&) = delete;
    ~GameLocale();

private:
    bool switched_;
};

}  // namespace formic::platform

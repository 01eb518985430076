#include "base/platform/locale.hpp"

#include <clocale>
#include <utility>

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace formic::platform {
namespace {

// Null while the thread has the game's own.
locale_t& locale_set_aside() {
    static thread_local locale_t locale{};
    return locale;
}

bool take_plain_locale() {
    static const auto plain = newlocale(LC_ALL_MASK, "C", locale_t{});
    if (locale_set_aside() != locale_t{}) return false;
    locale_set_aside() = uselocale(plain);
    return true;
}

bool take_game_locale() {
    if (locale_set_aside() == locale_t{}) return false;
    uselocale(std::exchange(locale_set_aside(), locale_t{}));
    return true;
}

}  // namespace

PlainLocale::PlainLocale() noexcept : switched_(take_plain_locale()) {}

PlainLocale::~PlainLocale() {
    if (switched_) take_game_locale();
}

GameLocale::GameLocale() noexcept : switched_(take_game_locale()) {}

GameLocale::~GameLocale() {
    if (switched_) take_plain_locale();
}

}  // namespace formic::platform

#include "overwrite_guard.h"

void cli_guard_close(cli_guard *guard) {
    cli_mentions_clear(&guard->mentions);
}

void cli_guard_add(cli_guard *guard, const cli_mentions *mentions) {
    cli_os_lock(CLI_GUARD_LOCK);
    cli_mentions_add_all(&guard->mentions, mentions);
    cli_os_unlock(CLI_GUARD_LOCK);
}

static void list_all(cli_guard *guard) {
    cli_models models = cli_models_borrow(guard->models);
    cli_transcript *outer = cli_transcribe(&(cli_transcript){.models = &models});
    cli_models_list_mentions(&models, &guard->settings->arguments);
    (void)cli_transcribe(outer);
    cli_mentions_add_all(&guard->mentions, &models.mentions);
    guard->is_listed = true;
    cli_models_close(&models);
}

cli_exit cli_guard_check(cli_guard *guard, const char *flag, const char *path) {
    if (cli_os_look_at(path).kind != CLI_REGULAR_FILE) {
        return CLI_OK;
    }
    cli_os_lock(CLI_GUARD_LOCK);
    if (!guard->is_listed) {
        list_all(guard);
    }
    const cli_exit status = cli_mentions_spare(&guard->mentions, flag, path);
    cli_os_unlock(CLI_GUARD_LOCK);
    return status;
}

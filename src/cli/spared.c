#include "spared.h"

void cli_spared_open(cli_spared *spared, const cli_render_settings *settings, fr_context *context) {
    *spared = (cli_spared){settings, context};
    cli_monitor_init(&spared->lock);
}

void cli_spared_close(cli_spared *spared) {
    cli_mentions_clear(&spared->mentions);
    cli_monitor_destroy(&spared->lock);
}

void cli_spared_add(cli_spared *spared, const cli_mentions *mentions) {
    cli_monitor_enter(&spared->lock);
    cli_mentions_add_all(&spared->mentions, mentions);
    cli_monitor_leave(&spared->lock);
}

static cli_exit list_all(cli_spared *spared) {
    const cli_render_settings *settings = spared->settings;
    cli_models models = {.thread_count = settings->thread_count, .limits = settings->limits, .parent = spared->context};
    const cli_exit status = cli_models_start(&models);
    if (status == CLI_OK) {
        cli_models_list_mentions(&models, &settings->arguments);
        cli_mentions_add_all(&spared->mentions, &models.mentions);
        spared->is_listed = true;
    }
    cli_models_close(&models);
    return status;
}

cli_exit cli_spared_check(cli_spared *spared, const char *flag, const char *path) {
    if (cli_os_look_at(path).kind != CLI_REGULAR_FILE) {
        return CLI_OK;
    }
    cli_monitor_enter(&spared->lock);
    cli_exit status = spared->is_listed ? CLI_OK : list_all(spared);
    status = status == CLI_OK ? cli_mentions_spare(&spared->mentions, flag, path) : status;
    cli_monitor_leave(&spared->lock);
    return status;
}

if(TARGET frusta-cli)
    frusta_add_pytest(cli)
endif()

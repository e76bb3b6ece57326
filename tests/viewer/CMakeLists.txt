if(TARGET frusta-view)
    frusta_add_pytest(viewer)
endif()

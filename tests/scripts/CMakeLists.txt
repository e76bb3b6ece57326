frusta_add_pytest(scripts)

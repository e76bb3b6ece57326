frusta_add_test(batch SOURCES batch_test.c)

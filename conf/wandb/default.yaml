mode: offline  # offline, online or disabled
project: profinder
entity: null
group: null  # null groups a sweep's runs by its folder

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin

from campaign.models import User

admin.site.register(User, UserAdmin)
